// The names of the passes of the legacy pass manager.
#include "llvm/InitializePasses.h"
#include "llvm/PassInfo.h"
#include "llvm/PassRegistry.h"
#include "llvm/Pass.h"
#include "support.h"

namespace probe {

inline void printPasses(Out &out) {
  PassRegistry &registry = *PassRegistry::getPassRegistry();
  for (auto initialize : {initializeCore, initializeCodeGen, initializeGlobalISel, initializeAnalysis,
                          initializeScalarOpts, initializeVectorization, initializeTransformUtils,
                          initializeTarget})
    initialize(registry);
  struct Printer : PassRegistrationListener {
    Out &out;
    explicit Printer(Out &out) : out(out) {}
    void passEnumerate(const PassInfo *pass) override {
      if (!pass->getPassArgument().empty())
        out << "pass " << pass->getPassArgument() << '\n';
    }
  } printer(out);
  registry.enumerateWith(&printer);
}
} // namespace probe
