// A target machine and its functions, made the way llc makes them: by loading MIR.
#pragma once

#include "llvm/CodeGen/MIRParser/MIRParser.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/MachineModuleInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Target/TargetOptions.h"
#include "support.h"

namespace probe {

// Converts to whichever subclass of TargetMachine a constructor asks for.
struct AnyMachine {
  const TargetMachine *machine;
  template <class T> operator const T *() const { return static_cast<const T *>(machine); }
};

// An empty function: its IR attributes and its YAML keys.
struct FunctionText {
  const char *attributes, *keys;
};

// Nothing is freed: a Machine lives in a process that ends when its question is answered.
struct Machine {
  TargetMachine *target;
  LLVMContext *context = new LLVMContext;

  explicit Machine(const Triple &triple, StringRef cpu = "", StringRef features = "") {
    TargetOptions options;
    target = firstOf(*findTarget(triple),
                     TRY(it.createTargetMachine(triple, cpu, features, options, {})),
                     TRY(it.createTargetMachine(triple.str(), cpu, features, options, {})));
  }

  std::vector<MachineFunction *> load(ArrayRef<FunctionText> texts) {
    std::string ir = "--- |\n  target triple = \"" + target->getTargetTriple().str() + "\"\n", mir;
    for (size_t index = 0; index < texts.size(); ++index) {
      std::string name = "f" + std::to_string(index);
      ir += "  define void @" + name + "() " + texts[index].attributes + " { unreachable }\n";
      mir += "...\n---\nname: " + name + "\n" + texts[index].keys + "body: |\n  bb.0:\n";
    }
    MIRParser *parser = createMIRParser(MemoryBuffer::getMemBufferCopy(ir + mir), *context).release();
    Module *module = parser->parseIRModule().release();
    module->setDataLayout(target->createDataLayout());
    auto *info = new MachineModuleInfo(AnyMachine{target});
    if (parser->parseMachineFunctions(*module, *info))
      exit(1);
    std::vector<MachineFunction *> functions;
    for (Function &function : *module)
      functions.push_back(info->getMachineFunction(function));
    return functions;
  }

  // Needs no function to be loaded, so it works even for a backend that cannot read MIR.
  const TargetSubtargetInfo &subtarget() { return *target->getSubtargetImpl(emptyFunction()); }

  Function &emptyFunction() {
    auto *type = FunctionType::get(Type::getVoidTy(*context), false);
    return *Function::Create(type, Function::ExternalLinkage, "f", new Module("", *context));
  }
};
} // namespace probe
