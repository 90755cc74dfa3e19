// Which of a target's own intrinsics are always divergent, or always uniform.
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Intrinsics.h"
#include "machine.h"

namespace probe {

template <class T> auto uniformityOf(T answer) {
  return std::pair(answer == T::NeverUniform, answer == T::AlwaysUniform);
}

// A backend may look at a call's types, and asserts if they are not the intrinsic's. An overloaded
// intrinsic has no one signature; of those, backends look only at casts from pointer to pointer.
inline const Value *callOf(Intrinsic::ID id, BasicBlock &block) {
  Type *pointer = PointerType::get(block.getContext(), 0);
  FunctionType *type = Intrinsic::isOverloaded(id) ? FunctionType::get(pointer, {pointer}, false)
                                                   : Intrinsic::getType(block.getContext(), id);
  SmallVector<Value *> arguments;
  for (Type *parameter : type->params())
    arguments.push_back(PoisonValue::get(parameter));
  // Naming it afterwards makes it the intrinsic without LLVM looking at its signature.
  Function *callee = Function::Create(type, Function::ExternalLinkage, "", block.getModule());
  callee->setName(Intrinsic::getBaseName(id));
  return CallInst::Create(callee, arguments, "", &block);
}

inline void printUniformity(Out &out, const Triple &triple) {
  Machine machine(triple);
  Function &caller = machine.emptyFunction();
  TargetTransformInfo info = machine.target->getTargetTransformInfo(caller);
  if (!info.hasBranchDivergence())
    return;
  BasicBlock *block = BasicBlock::Create(*machine.context, "", &caller);
  std::string prefix = "llvm." + Triple::getArchTypePrefix(triple.getArch()).str() + ".";
  for (unsigned id = 1; id < Intrinsic::num_intrinsics; ++id) {
    StringRef name = Intrinsic::getBaseName(id);
    if (name.take_front(prefix.size()) != prefix)
      continue;
    const Value *call = callOf(id, *block);
    auto [divergent, uniform] =
        firstOf(info, TRY(uniformityOf(it.getValueUniformity(call))),
                TRY(uniformityOf(it.getInstructionUniformity(call))),
                TRY(std::pair(it.isSourceOfDivergence(call), it.isAlwaysUniform(call))));
    if (divergent || uniform)
      out << (divergent ? "divergent " : "uniform ") << name << '\n';
  }
}
} // namespace probe
