// Everything that depends on the triple, CPU and features, sampled over many subtargets.
// The importer learns from the samples which feature or platform decides each fact.
#include "answers.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <random>

#if __has_include("llvm/TargetParser/AArch64TargetParser.h")
#include "llvm/TargetParser/AArch64TargetParser.h"
#endif

// Declared so that the name exists in every LLVM; no call can match this.
namespace llvm::AArch64 {
void fillValidCPUArchList();
}

namespace probe {

// The platforms that backends tell apart. `platform_of` maps any triple to one of these names.
struct Platform {
  const char *name, *suffix;
};
const Platform darwin = {"darwin", "-apple-ios"};
const Platform platforms[] = {
    {"none", "-unknown-unknown"},
    {"linux", "-unknown-linux-gnu"},
    {"android", "-unknown-linux-android"},
    {"ohos", "-unknown-linux-ohos"},
    {"x32", "-unknown-linux-gnux32"},
    {"n32", "-unknown-linux-gnuabin32"},
    darwin,
    {"macho", "-unknown-none-macho"},
    {"windows", "-pc-windows-msvc"},
    {"fuchsia", "-unknown-fuchsia"},
    {"aix", "-ibm-aix"},
    {"zos", "-ibm-zos"},
    {"amdhsa", "-amd-amdhsa"},
    {"amdpal", "-amd-amdpal"},
};

class Sampler {
  KnownAnswers known;

  std::vector<unsigned> record(const std::string &text) {
    SmallVector<StringRef, 16> lines;
    StringRef(text).split(lines, '\n', -1, false);
    std::vector<unsigned> ids;
    for (StringRef line : lines) {
      unsigned id = known.size();
      if (line.consume_front("= "))
        line.getAsInteger(10, id);
      else if (auto [entry, isNew] = known.try_emplace(line, id); isNew)
        outs() << "value " << line << '\n';
      else
        id = entry->second;
      ids.push_back(id);
    }
    return ids;
  }

public:
  // They come late among the answers, so they show that some sample ran its course.
  bool knowsOperandClasses() const {
    return any_of(known.keys(), [](StringRef line) { return line.consume_front("operand_classes"); });
  }

  // Prints each answer once as a `value`, and the sample as references to them. Returns the
  // references, of which the first is to the features.
  std::vector<unsigned> sample(const std::string &arch, const Platform &platform,
                               const std::string &cpu = "", const std::string &features = "") {
    std::vector<unsigned> ids = record(isolated([&](Out &out) {
      Answers answers{out, known};
      answerAll(answers, Machine(Triple(arch + platform.suffix), cpu, features));
    }));
    print(arch, platform, cpu, features, ids);
    return ids;
  }

  void print(const std::string &arch, const Platform &platform, const std::string &cpu,
             const std::string &features, ArrayRef<unsigned> ids) {
    if (ids.empty())
      return;
    outs() << "sample " << arch << ' ' << platform.name << ' ' << (cpu.empty() ? "-" : cpu) << ' '
           << (features.empty() ? "-" : features);
    printNumbers(outs(), ids);
    outs() << '\n';
  }

  // Collects the `toggles` that change an answer. Most do not, so they are tried in groups.
  void findEffective(const std::string &arch, ArrayRef<unsigned> base,
                     ArrayRef<std::string> toggles, std::set<std::string> &effective) {
    std::vector<unsigned> ids = sample(arch, platforms[0], "", join(toggles, ","));
    bool isWhole = ids.size() == base.size();
    if (isWhole && ArrayRef<unsigned>(ids).drop_front() == base.drop_front())
      return;
    if (toggles.size() == 1 && isWhole)
      effective.insert(toggles[0].substr(1));
    for (size_t index = 0; toggles.size() > 1 && index < toggles.size(); ++index)
      findEffective(arch, base, toggles[index], effective);
  }
};

inline std::unique_ptr<MCSubtargetInfo> createSubtargetInfo(const Triple &triple) {
  return std::unique_ptr<MCSubtargetInfo>(
      firstOf(*findTarget(triple), TRY(it.createMCSubtargetInfo(triple, "", "")),
              TRY(it.createMCSubtargetInfo(triple.str(), "", ""))));
}

// AArch64 keeps other names for CPUs, such as `apple-m1`, outside its processor table.
inline std::vector<std::string> listCpus(const MCSubtargetInfo &info) {
  std::set<std::string> cpus;
  for (const auto &cpu : info.getAllProcessorDescriptions())
    cpus.insert(keyOf(cpu));
  SmallVector<StringRef, 0> aliases;
  if (info.getTargetTriple().isAArch64())
    firstOf(aliases, TRY(AArch64::fillValidCPUArchList(it)), TRY(void()));
  for (StringRef alias : aliases)
    cpus.insert(alias.str());
  return {cpus.begin(), cpus.end()};
}

// Turns each feature on, or off if it is on, and collects those that have an effect.
inline void sampleFeatures(Sampler &sampler, const std::string &arch, ArrayRef<unsigned> base,
                           std::set<std::string> &effective) {
  std::string text = isolated([&](Out &out) {
    const TargetSubtargetInfo &subtarget = Machine(Triple(arch)).subtarget();
    for (const auto &feature : subtarget.getAllProcessorFeatures())
      out << (subtarget.getFeatureBits()[feature.Value] ? '-' : '+') << keyOf(feature) << '\n';
  });
  SmallVector<StringRef, 0> toggles;
  StringRef(text).split(toggles, '\n', -1, false);
  // Neighbours in the list are often related and could cancel out, so a group takes from afar.
  size_t groups = (toggles.size() + 3) / 4;
  for (size_t first = 0; first < groups; ++first) {
    std::vector<std::string> group;
    for (size_t index = first; index < toggles.size(); index += groups)
      group.push_back(toggles[index].str());
    sampler.findEffective(arch, base, group, effective);
  }
}

// Changes one thing at a time. Returns the features that have an effect.
inline std::set<std::string> sampleSingly(Sampler &sampler, ArrayRef<std::string> spellings,
                                          ArrayRef<std::string> cpus) {
  std::set<std::string> effective;
  // Architectures that differ only in byte order get the same features from each CPU.
  std::map<std::tuple<unsigned, unsigned, bool>, std::vector<std::vector<unsigned>>> cpuSamples;
  for (const std::string &arch : spellings) {
    std::vector<unsigned> base = sampler.sample(arch, platforms[0]);
    if (arch != canonicalArch(arch)) {
      // Apple's ABIs and default CPUs go by the spelling.
      sampler.sample(arch, darwin);
      continue;
    }
    for (const Platform &platform : platforms) {
      bool isBase = &platform == platforms;
      std::vector<unsigned> ids = isBase ? base : sampler.sample(arch, platform);
      // Only a platform that changes the default features can change a CPU's.
      if (base.empty() || ids.empty() || (!isBase && ids[0] == base[0]))
        continue;
      auto [entry, isNew] = cpuSamples.try_emplace({base[0], ids[0], Triple(arch).isArch64Bit()});
      for (size_t cpu = 0; cpu < cpus.size(); ++cpu)
        if (isNew)
          entry->second.push_back(sampler.sample(arch, platform, cpus[cpu]));
        else
          sampler.print(arch, platform, cpus[cpu], "", ArrayRef(entry->second[cpu]).take_front());
      if (isBase && isNew)
        sampleFeatures(sampler, arch, base, effective);
    }
  }
  return effective;
}

// Mixes what had an effect, to see how the causes combine. The sequence is fixed.
inline void sampleMixes(Sampler &sampler, ArrayRef<std::string> spellings, ArrayRef<std::string> cpus,
                        ArrayRef<std::string> features) {
  std::mt19937 random(1);
  size_t mixes = std::min<size_t>(300, 4 * features.size() + 2 * spellings.size());
  for (size_t mix = 0; mix < mixes; ++mix) {
    const std::string &arch = spellings[random() % spellings.size()];
    const Platform &platform = platforms[random() % std::size(platforms)];
    std::string cpu = !cpus.empty() && random() % 2 ? cpus[random() % cpus.size()] : "", list;
    for (unsigned count = features.empty() ? 0 : random() % 4; count > 0; --count) {
      list += random() % 3 ? '+' : '-';
      list += features[random() % features.size()] + (count > 1 ? "," : "");
    }
    sampler.sample(arch, platform, cpu, list);
  }
}

inline void printSubtargets(ArrayRef<std::string> spellings) {
  auto info = createSubtargetInfo(Triple(spellings[0]));
  auto features = info->getAllProcessorFeatures();
  for (const auto &feature : features) {
    outs() << "feature " << keyOf(feature);
    for (size_t index = 0; index < features.size(); ++index)
      if (feature.Implies.getAsBitset()[features[index].Value])
        outs() << ' ' << index;
    outs() << '\n';
  }
  std::vector<std::string> cpus = listCpus(*info);
  for (const std::string &cpu : cpus)
    outs() << "cpu " << cpu << '\n';

  Sampler sampler;
  std::set<std::string> effective = sampleSingly(sampler, spellings, cpus);
  // AMDGPU's register budget goes by both the CPU and the wave size.
  if (any_of(features, [](const auto &feature) { return keyOf(feature) == "wavefrontsize64"; }))
    for (const std::string &cpu : cpus)
      sampler.sample(spellings[0], platforms[0], cpu, "+wavefrontsize64");
  sampleMixes(sampler, spellings, cpus, std::vector<std::string>(effective.begin(), effective.end()));
  if (sampler.knowsOperandClasses())
    outs() << "known subtargets\n";
}
} // namespace probe
