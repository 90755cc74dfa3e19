// Every intrinsic, in the order of its id.
#include "llvm/IR/Attributes.h"
#include "llvm/IR/Intrinsics.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Support/ModRef.h"
#include "support.h"

// Declared so that both names exist in every LLVM; no call can match these.
namespace llvm::Intrinsic {
void getFnAttributes();
void getAttributes();
} // namespace llvm::Intrinsic

namespace probe {

inline void printIntrinsics(Out &out) {
  LLVMContext context;
  for (unsigned id = 1; id < Intrinsic::num_intrinsics; ++id) {
    AttributeSet attributes = firstOf(context, TRY(Intrinsic::getFnAttributes(it, id)),
                                      TRY(Intrinsic::getAttributes(it, id).getFnAttrs()));
    out << "intrinsic " << Intrinsic::getBaseName(id) << ' '
        << (Intrinsic::isOverloaded(id) | !attributes.getMemoryEffects().doesNotAccessMemory() << 1 |
            attributes.hasAttribute(Attribute::Convergent) << 2)
        << '\n';
  }
}
} // namespace probe
