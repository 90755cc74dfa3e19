// Everything that depends on the triple, CPU and features, sampled over many subtargets.
// The importer learns from the samples which feature or platform decides each fact.
#include "core.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "machine.h"
#include <map>
#include <random>
#include <unordered_map>

namespace probe {

// The platforms that backends tell apart. `platform_of` maps any triple to one of these names.
struct Platform {
  const char *name, *suffix;
};
const Platform platforms[] = {
    {"none", "-unknown-unknown"},         {"linux", "-unknown-linux-gnu"},
    {"android", "-unknown-linux-android"}, {"ohos", "-unknown-linux-ohos"},
    {"x32", "-unknown-linux-gnux32"},     {"n32", "-unknown-linux-gnuabin32"},
    {"darwin", "-apple-ios"},             {"macho", "-unknown-none-macho"},
    {"windows", "-pc-windows-msvc"},      {"fuchsia", "-unknown-fuchsia"},
    {"aix", "-ibm-aix"},                  {"zos", "-ibm-zos"},
    {"amdhsa", "-amd-amdhsa"},            {"amdpal", "-amd-amdpal"}};

// Functions that reserve different registers. The first is the plain one.
struct Scenario {
  const char *header, *keys, *body;
};
const Scenario scenarios[] = {
    {"void @f()", "", ""},
    {"void @f() \"frame-pointer\"=\"all\"",
     "frameInfo: {maxAlignment: 256, hasCalls: true, adjustsStack: true, localFrameSize: 8192,\n"
     "  hasOpaqueSPAdjustment: true, maxCallFrameSize: 8192}\n"
     "stack: [{id: 0, type: variable-sized, alignment: 1}, {id: 1, size: 8192, alignment: 256}]\n",
     ""},
    {"void @f() speculative_load_hardening \"frame-pointer\"=\"all\" \"backchain\" "
     "\"amdgpu-waves-per-eu\"=\"8,8\" \"amdgpu-flat-work-group-size\"=\"1024,1024\"",
     "", "INLINEASM &\"\", 1"},
    {"void @f() \"amdgpu-waves-per-eu\"=\"1,1\" \"amdgpu-flat-work-group-size\"=\"1,64\"", "", ""}};

inline void printClassFacts(Out &out, const MachineFunction &function) {
  const TargetRegisterInfo &registers = *function.getSubtarget().getRegisterInfo();
  const TargetInstrInfo &instrs = *function.getSubtarget().getInstrInfo();
  unsigned classes = registers.getNumRegClasses(), indices = registers.getNumSubRegIndices();
  out << "class_bits";
  for (unsigned id = 0; id < classes; ++id)
    out << ' ' << registers.getRegSizeInBits(*registers.getRegClass(id)).getKnownMinValue();
  out << "\nsub_index_ranges";
  for (unsigned index = 1; index < indices; ++index)
    out << ' ' << registers.getSubRegIdxOffset(index) << ' ' << registers.getSubRegIdxSize(index);
  out << "\nbank_bits";
  if (const RegisterBankInfo *banks = function.getSubtarget().getRegBankInfo())
    for (unsigned bank = 0; bank < banks->getNumRegBanks(); ++bank)
      out << ' ' << banks->getMaximumSize(bank);
  // This list is long, so numbers are formatted once. 0 stands for no class.
  std::vector<std::string> words;
  for (unsigned id = 0; id <= classes; ++id)
    words.push_back(' ' + std::to_string(id));
  out << "\noperand_classes";
  for (unsigned opcode = 0; opcode < instrs.getNumOpcodes(); ++opcode) {
    const MCInstrDesc &desc = instrs.get(opcode);
    for (unsigned index = 0; index < desc.getNumOperands(); ++index) {
      // Some backends crash on operands that have no class, or on the standard opcodes' pointers.
      const MCOperandInfo &operand = desc.operands()[index];
      bool isPointer = firstOf(operand, TRY(it.isLookupPtrRegClass()), TRY(false));
      const auto *regClass = operand.RegClass < 0 || (isPointer && opcode <= TargetOpcode::GENERIC_OP_END)
                                 ? nullptr
                                 : firstOf(instrs, TRY(it.getRegClass(desc, index)),
                                           TRY(it.getRegClass(desc, index, &registers)),
                                           TRY(it.getRegClass(desc, index, &registers, function)));
      out << words[regClass ? regClass->getID() + 1 : 0];
    }
  }
  out << "\nsub_classes";
  for (unsigned id = 0; id < classes; ++id)
    for (unsigned index = 1; index < indices; ++index)
      if (const auto *sub = registers.getSubClassWithSubReg(registers.getRegClass(id), index))
        out << ' ' << id << ' ' << index << words[sub->getID()];
  out << '\n';
  out.flush();
  out << "largest_super_classes";
  for (unsigned id = 0; id < classes; ++id) {
    const auto *super = registers.getLargestLegalSuperClass(registers.getRegClass(id), function);
    out << words[super ? super->getID() + 1 : 0];
  }
  out << '\n';
}

inline void printSubtarget(Out &out, Machine machine) {
  const TargetSubtargetInfo &subtarget = machine.subtarget();
  const TargetRegisterInfo &registers = *subtarget.getRegisterInfo();
  const TargetInstrInfo &instrs = *subtarget.getInstrInfo();
  out << "features";
  auto features = subtarget.getAllProcessorFeatures();
  for (size_t index = 0; index < features.size(); ++index)
    if (subtarget.getFeatureBits()[features[index].Value])
      out << ' ' << index;
  out << "\ndata_layout " << machine.target->createDataLayout().getStringRepresentation();
  out << "\nspecial " << instrs.getCallFrameSetupOpcode() << ' ' << instrs.getCallFrameDestroyOpcode()
      << ' ' << instrs.getReturnOpcode() << ' '
      << number(subtarget.getTargetLowering()->getStackPointerRegisterToSaveRestore());
  out << "\ndwarf";
  for (unsigned reg = 1; reg < registers.getNumRegs(); ++reg)
    if (registers.getDwarfRegNum(reg, true) >= 0)
      out << ' ' << reg;
  out << '\n';
  const MachineFunction *plain = nullptr;
  for (const Scenario &scenario : scenarios) {
    out.flush();
    const MachineFunction &function = machine.load(scenario.header, scenario.keys, scenario.body);
    out << "reserved";
    printNumbers(out, function.getRegInfo().getReservedRegs().set_bits());
    out << '\n';
    if (!plain)
      printClassFacts(out, *(plain = &function));
  }
}

class Sampler {
  std::unordered_map<std::string, unsigned> values;

public:
  // Prints each answer once as a `value`, and the sample as references to them. Returns the
  // references, of which the first is to the features.
  std::vector<unsigned> sample(const std::string &arch, const Platform &platform,
                               const std::string &cpu = "", const std::string &features = "") {
    std::string text = isolated(
        [&](Out &out) { printSubtarget(out, Machine(Triple(arch + platform.suffix), cpu, features)); });
    SmallVector<StringRef, 16> lines;
    StringRef(text).split(lines, '\n', -1, false);
    std::vector<unsigned> ids;
    for (StringRef line : lines) {
      auto [entry, isNew] = values.try_emplace(line.str(), values.size());
      if (isNew)
        outs() << "value " << line << '\n';
      ids.push_back(entry->second);
    }
    if (!ids.empty()) {
      outs() << "sample " << arch << ' ' << canonicalArch(arch) << ' ' << platform.name << ' '
             << (cpu.empty() ? "-" : cpu) << ' ' << (features.empty() ? "-" : features);
      printNumbers(outs(), ids);
      outs() << '\n';
    }
    return ids;
  }
};

inline std::unique_ptr<MCSubtargetInfo> createSubtargetInfo(const Triple &triple) {
  return std::unique_ptr<MCSubtargetInfo>(
      firstOf(*findTarget(triple), TRY(it.createMCSubtargetInfo(triple, "", "")),
              TRY(it.createMCSubtargetInfo(triple.str(), "", ""))));
}

template <class Entry> std::string keyOf(const Entry &entry) {
  return StringRef(firstOf(entry, TRY(it.key()), TRY(it.Key))).str();
}

inline void printSubtargets(const std::vector<std::string> &spellings) {
  auto info = createSubtargetInfo(Triple(spellings[0]));
  auto features = info->getAllProcessorFeatures();
  for (const auto &feature : features) {
    outs() << "feature " << keyOf(feature);
    for (size_t index = 0; index < features.size(); ++index)
      if (feature.Implies.getAsBitset()[features[index].Value])
        outs() << ' ' << index;
    outs() << '\n';
  }
  std::vector<std::string> cpus;
  for (const auto &cpu : info->getAllProcessorDescriptions()) {
    cpus.push_back(keyOf(cpu));
    outs() << "cpu " << cpus.back() << '\n';
  }

  // First change one thing at a time.
  Sampler sampler;
  std::set<std::pair<unsigned, bool>> toggled;
  std::set<std::string> effective;
  for (const std::string &arch : spellings) {
    std::vector<unsigned> base = sampler.sample(arch, platforms[0]);
    if (base.empty() || arch != canonicalArch(arch))
      continue;
    for (const Platform &platform : ArrayRef<Platform>(platforms).drop_front())
      sampler.sample(arch, platform);
    for (const std::string &cpu : cpus)
      sampler.sample(arch, platforms[0], cpu);
    // Architectures that differ only in byte order react alike to features.
    if (!toggled.insert({base[0], Triple(arch).isArch64Bit()}).second)
      continue;
    std::string enabled = isolated([&](Out &out) {
      const TargetSubtargetInfo &subtarget = Machine(Triple(arch)).subtarget();
      for (const auto &feature : features)
        out << (subtarget.getFeatureBits()[feature.Value] ? '-' : '+');
      out << '\n';
    });
    for (size_t index = 0; index + 1 < enabled.size(); ++index) {
      std::string name = keyOf(features[index]);
      std::vector<unsigned> ids = sampler.sample(arch, platforms[0], "", enabled[index] + name);
      if (ids.size() == base.size() && !std::equal(ids.begin() + 1, ids.end(), base.begin() + 1))
        effective.insert(name);
    }
  }

  // Then mix what had an effect, to see how the causes combine. The sequence is fixed.
  std::vector<std::string> toggles(effective.begin(), effective.end());
  std::mt19937 random(1);
  size_t mixes = std::min<size_t>(400, 4 * toggles.size() + 2 * spellings.size());
  for (size_t mix = 0; mix < mixes; ++mix) {
    const std::string &arch = spellings[random() % spellings.size()];
    const Platform &platform = platforms[random() % std::size(platforms)];
    std::string cpu = !cpus.empty() && random() % 2 ? cpus[random() % cpus.size()] : "", list;
    for (unsigned count = toggles.empty() ? 0 : random() % 4; count > 0; --count) {
      list += random() % 3 ? '+' : '-';
      list += toggles[random() % toggles.size()] + (count > 1 ? "," : "");
    }
    sampler.sample(arch, platform, cpu, list);
  }
}
} // namespace probe
