// The words that the printer has for numbers, where those are long lists that grow with each
// release: system registers, barriers, messages.
#include "llvm/ADT/StringExtras.h"
#include "printer.h"
#include <map>

namespace probe {

struct Vocabulary {
  const char *backend, *name;
  // An instruction that prints it: the index of its operand, and the place of that in the text.
  const char *opcode;
  unsigned index, field;
  unsigned first, last;
};

const Vocabulary vocabularies[] = {
    {"AArch64", "read_sysreg", "MRS", 1, 1, 0, 0xffff},
    {"AArch64", "write_sysreg", "MSR", 0, 0, 0, 0xffff},
    {"AArch64", "pstate", "MSRpstateImm4", 0, 0, 0, 511},
    {"AArch64", "barrier", "DMB", 0, 0, 0, 15},
    {"AArch64", "nxs_barrier", "DSBnXS", 0, 0, 0, 15},
    {"AArch64", "isb", "ISB", 0, 0, 0, 15},
    {"AArch64", "prefetch", "PRFMui", 0, 0, 0, 31},
    {"AArch64", "sve_prefetch", "PRFB_PRI", 0, 0, 0, 15},
    {"AArch64", "sve_pattern", "PTRUE_B", 1, 1, 0, 31},
    {"AMDGPU", "hwreg", "S_GETREG_B32_vi", 1, 1, 0xf800, 0xf83f},
    {"AMDGPU", "sendmsg", "S_SENDMSG_vi", 0, 0, 0, 1023},
    {"AMDGPU", "export_target", "EXP_vi", 0, 0, 0, 63},
    {"ARM", "barrier", "DMB", 0, 0, 0, 15},
    {"ARM", "isb", "ISB", 0, 0, 0, 15},
    {"RISCV", "csr", "CSRRS", 1, 1, 0, 4095},
    {"RISCV", "float", "FLI_S", 1, 1, 0, 31},
};

// The first word of a field after the mnemonic. What is in parentheses stays together.
inline std::string wordAt(StringRef line, unsigned field) {
  std::vector<std::string> fields(1);
  int depth = 0;
  for (char c : line.ltrim().drop_until(isSpace)) {
    depth += (c == '(') - (c == ')');
    if (depth == 0 && c == ',')
      fields.emplace_back();
    else
      fields.back() += c;
  }
  StringRef text = field < fields.size() ? StringRef(fields[field]).trim() : "";
  return (text.contains('(') ? text : text.take_until(isSpace)).str();
}

// Without a name, a printer falls back on `#7`, `S3_0_C4_C2_7` or `hwreg(7)`.
inline bool isName(StringRef word) {
  int64_t number;
  StringRef inside = word.split('(').second;
  return !word.empty() && word.ltrim('#').getAsInteger(0, number) && !word.starts_with("invalid") &&
         !(word.size() > 2 && word[0] == 'S' && isDigit(word[1]) && word[2] == '_') &&
         !(!inside.empty() && isDigit(inside.front()));
}

// A condition is a CPU, `+feature`, or `*` for any other subtarget. An empty word is no name.
inline void printVocabulary(Out &out, const Printer &printer, const Vocabulary &vocabulary, unsigned opcode) {
  MCInst instr = printer.sample(opcode);
  auto name = [&](unsigned value, const MCSubtargetInfo &subtarget) {
    std::string word = wordAt(printer.print(instr, vocabulary.index, value, subtarget), vocabulary.field);
    return isName(word) ? word : "";
  };
  auto record = [&](unsigned value, const Twine &condition, StringRef word) {
    out << "spelling " << vocabulary.name << ' ' << value << ' ' << condition << ' ' << word << '\n';
  };
  auto plain = printer.subtarget();
  // Its generations give one number different names, which no single feature accounts for.
  if (StringRef(vocabulary.backend) == "AMDGPU") {
    for (const auto &entry : plain->getAllProcessorDescriptions()) {
      std::string cpu = keyOf(entry);
      auto subtarget = printer.subtarget(cpu);
      for (unsigned value = vocabulary.first; value <= vocabulary.last; ++value)
        if (std::string word = name(value, *subtarget); !word.empty())
          record(value, cpu, word);
    }
    return;
  }
  // A triple brings features of its own, which a CPU may lack.
  plain->setFeatureBits(FeatureBitset());
  auto changed = printer.subtarget();
  changed->setFeatureBits(~FeatureBitset());
  std::map<unsigned, std::string> usual;
  for (unsigned value = vocabulary.first; value <= vocabulary.last; ++value)
    if (std::string word = name(value, *plain); !word.empty() || !name(value, *changed).empty())
      usual[value] = word;
  for (const auto &entry : plain->getAllProcessorFeatures()) {
    std::string flag = "+" + keyOf(entry);
    changed->setFeatureBits(plain->getFeatureBits());
    changed->ApplyFeatureFlag(flag);
    for (const auto &[value, word] : usual)
      if (std::string other = name(value, *changed); other != word)
        record(value, flag, other);
  }
  for (const auto &[value, word] : usual)
    if (!word.empty())
      record(value, "*", word);
}

inline void printSpellings(Out &out, const Triple &triple) {
  for (const Vocabulary &vocabulary : vocabularies) {
    if (StringRef(vocabulary.backend) != findTarget(triple)->getBackendName())
      continue;
    Printer printer(triple);
    for (unsigned opcode = 0; opcode < printer.info->getNumOpcodes(); ++opcode)
      if (printer.info->getName(opcode) == vocabulary.opcode)
        printVocabulary(out, printer, vocabulary, opcode);
  }
}
} // namespace probe
