// The top-level keys of `machineFunctionInfo`.
#include "llvm/CodeGen/MIRYamlMapping.h"
#include "machine.h"

namespace probe {

// Poses as a reader, which is asked about every key; a writer never hears of unset ones.
struct KeyPrinter : yaml::Output {
  raw_ostream &out;
  explicit KeyPrinter(raw_ostream &out) : yaml::Output(nulls()), out(out) {}
  bool outputting() const override { return false; }
  // One of these two overrides the base class's.
  bool preflightKey(const char *key, bool, bool, bool &useDefault, void *&) { return print(key, useDefault); }
  bool preflightKey(StringRef key, bool, bool, bool &useDefault, void *&) { return print(key, useDefault); }

  bool print(StringRef key, bool &useDefault) {
    out << "function_info_key " << key << '\n';
    return useDefault = false;
  }
};

inline void printFunctionInfo(Out &out, const Triple &triple) {
  KeyPrinter printer(out);
  if (auto *info = Machine(triple).target->createDefaultFuncInfoYAML())
    info->mappingImpl(printer);
}
} // namespace probe
