// Prints what an LLVM knows about its targets, one record a line.
//
//   probe release            architectures, intrinsics and passes
//   probe target ARCH...     one backend, given every spelling of its architectures
//
// Each WITH_ macro adds a section. The importer leaves out those that do not compile.
#include "core.h"
#include "llvm/CodeGen/TargetOpcodes.h"
#include "llvm/Support/TargetSelect.h"
#ifdef WITH_CLASSES
#include "classes.h"
#endif
#ifdef WITH_NAMES
#include "names.h"
#endif
#ifdef WITH_VALUE_TYPES
#include "value_types.h"
#endif
#ifdef WITH_BANKS
#include "banks.h"
#endif
#ifdef WITH_MNEMONICS
#include "mnemonics.h"
#endif
#ifdef WITH_FORMATS
#include "formats.h"
#endif
#ifdef WITH_SPELLINGS
#include "spellings.h"
#endif
#ifdef WITH_FUNCTION_INFO
#include "function_info.h"
#endif
#ifdef WITH_UNIFORMITY
#include "uniformity.h"
#endif
#ifdef WITH_SUBTARGETS
#include "subtargets.h"
#endif
#ifdef WITH_INTRINSICS
#include "intrinsics.h"
#endif
#ifdef WITH_PASSES
#include "passes.h"
#endif
#ifdef WITH_NEW_PASSES
#include "new_passes.h"
#endif

namespace probe {

void printRelease() {
  outs() << "standard_opcodes " << TargetOpcode::GENERIC_OP_END + 1 << '\n';
  printArchitectures(outs());
#ifdef WITH_INTRINSICS
  section("intrinsics", printIntrinsics);
#endif
#ifdef WITH_PASSES
  section("passes", printPasses);
#endif
#ifdef WITH_NEW_PASSES
  section("new_passes", printNewPasses);
#endif
}

void printTarget(const std::vector<std::string> &spellings) {
  Triple triple(spellings[0] + "-unknown-unknown");
  printOpcodes(outs(), triple);
  printRegisters(outs(), triple);
#ifdef WITH_CLASSES
  section("classes", [&](Out &out) { printClasses(out, triple); });
#endif
#ifdef WITH_NAMES
  section("names", [&](Out &out) { printNames(out, triple); });
#endif
#ifdef WITH_VALUE_TYPES
  section("value_types", [&](Out &out) { printValueTypes(out, triple); });
#endif
#ifdef WITH_BANKS
  section("banks", [&](Out &out) { printBanks(out, triple); });
#endif
#ifdef WITH_MNEMONICS
  section("mnemonics", [&](Out &out) { printMnemonics(out, triple); });
#endif
#ifdef WITH_FORMATS
  section("formats", [&](Out &out) { printFormats(out, triple); });
#endif
#ifdef WITH_SPELLINGS
  section("spellings", [&](Out &out) { printSpellings(out, triple); });
#endif
#ifdef WITH_FUNCTION_INFO
  section("function_info", [&](Out &out) { printFunctionInfo(out, triple); });
#endif
#ifdef WITH_UNIFORMITY
  section("uniformity", [&](Out &out) { printUniformity(out, triple); });
#endif
#ifdef WITH_SUBTARGETS
  printSubtargets(spellings);
#endif
}
} // namespace probe

int main(int count, char **arguments) {
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  if (count > 2)
    probe::printTarget({arguments + 2, arguments + count});
  else
    probe::printRelease();
}
