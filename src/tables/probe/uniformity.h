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

inline void printUniformity(Out &out, const Triple &triple) {
  Machine machine(triple);
  Function &caller = machine.emptyFunction();
  TargetTransformInfo info = machine.target->getTargetTransformInfo(caller);
  if (!info.hasBranchDivergence())
    return;
  BasicBlock *block = BasicBlock::Create(*machine.context, "", &caller);
  Value *argument = ConstantPointerNull::get(PointerType::get(*machine.context, 0));
  auto *type = FunctionType::get(Type::getInt32Ty(*machine.context), {argument->getType()}, false);
  std::string prefix = "llvm." + Triple::getArchTypePrefix(triple.getArch()).str() + ".";
  for (unsigned id = 1; id < Intrinsic::num_intrinsics; ++id) {
    StringRef name = Intrinsic::getBaseName(id);
    if (name.take_front(prefix.size()) != prefix)
      continue;
    // Naming it afterwards makes it the intrinsic without LLVM looking at its signature.
    Function *callee = Function::Create(type, Function::ExternalLinkage, "", caller.getParent());
    callee->setName(name);
    const Value *call = CallInst::Create(callee, {argument}, "", block);
    auto [divergent, uniform] =
        firstOf(info, TRY(uniformityOf(it.getValueUniformity(call))),
                TRY(uniformityOf(it.getInstructionUniformity(call))),
                TRY(std::pair(it.isSourceOfDivergence(call), it.isAlwaysUniform(call))));
    if (divergent || uniform)
      out << (divergent ? "divergent " : "uniform ") << name << '\n';
  }
}
} // namespace probe
