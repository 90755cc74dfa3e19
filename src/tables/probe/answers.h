// The questions put to each sampled subtarget.
#pragma once

#include "core.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "llvm/CodeGen/TargetLowering.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "machine.h"
#include <charconv>

namespace probe {

using KnownAnswers = StringMap<unsigned>;

// Prints one line for each answer. Some are megabytes long, so a known one is only referred to.
struct Answers {
  Out &out;
  const KnownAnswers &known;
  std::vector<char> line = std::vector<char>(1 << 12);
  size_t size = 0;

  void start(StringRef text) {
    size = text.size();
    std::copy(text.begin(), text.end(), line.begin());
  }

  void add(unsigned value) {
    if (size + 16 > line.size())
      line.resize(2 * size);
    line[size++] = ' ';
    size = std::to_chars(&line[size], &line.back(), value).ptr - line.data();
  }

  // 0 stands for no class.
  template <class Class> void addClass(const Class *regClass) { add(regClass ? regClass->getID() + 1 : 0); }

  void finish() {
    StringRef text(line.data(), size);
    if (auto entry = known.find(text); entry != known.end())
      out << "= " << entry->second << '\n';
    else
      out << text << '\n';
    out.flush();
  }
};

// Functions that reserve different registers. The first is the plain one. An aligned object asks for
// realignment, because `maxAlignment` asserts on a target that cannot realign its stack.
const FunctionText scenarios[] = {
    {"", ""},
    {R"("frame-pointer"="all")",
     "frameInfo: {hasCalls: true, adjustsStack: true, localFrameSize: 8192,\n"
     "  hasOpaqueSPAdjustment: true, maxCallFrameSize: 8192}\n"
     "stack: [{id: 0, type: variable-sized, alignment: 1}, {id: 1, size: 8192, alignment: 256}]\n"},
    {R"(speculative_load_hardening "frame-pointer"="all" "amdgpu-waves-per-eu"="8,8" )"
     R"("amdgpu-flat-work-group-size"="1024,1024")",
     ""},
    {R"("amdgpu-waves-per-eu"="1,1" "amdgpu-flat-work-group-size"="1,64")",
     "frameInfo: {maxCallFrameSize: 0}\n"}};

inline void answerOperandClasses(Answers &answers, const MachineFunction &function) {
  const TargetRegisterInfo *registers = function.getSubtarget().getRegisterInfo();
  const TargetInstrInfo &instrs = *function.getSubtarget().getInstrInfo();
  answers.start("operand_classes");
  for (unsigned opcode = 0; opcode < instrs.getNumOpcodes(); ++opcode) {
    const MCInstrDesc &desc = instrs.get(opcode);
    for (unsigned index = 0; index < desc.getNumOperands(); ++index) {
      // Some backends crash on operands that have no class, or on the standard opcodes' pointers.
      const MCOperandInfo &operand = desc.operands()[index];
      bool isPointer = firstOf(operand, TRY(it.isLookupPtrRegClass()), TRY(false));
      if (operand.RegClass < 0 || (isPointer && opcode <= TargetOpcode::GENERIC_OP_END))
        answers.add(0);
      else
        answers.addClass(firstOf(instrs, TRY(it.getRegClass(desc, index)),
                                 TRY(it.getRegClass(desc, index, registers)),
                                 TRY(it.getRegClass(desc, index, registers, function))));
    }
  }
  answers.finish();
}

inline void answerClasses(Answers &answers, const MachineFunction &function) {
  const TargetRegisterInfo &registers = *function.getSubtarget().getRegisterInfo();
  unsigned classes = registers.getNumRegClasses(), indices = registers.getNumSubRegIndices();
  answers.start("class_bits");
  for (unsigned id = 0; id < classes; ++id)
    answers.add(registers.getRegSizeInBits(*registers.getRegClass(id)).getKnownMinValue());
  answers.finish();

  answers.start("sub_index_ranges");
  for (unsigned index = 1; index < indices; ++index) {
    answers.add(registers.getSubRegIdxOffset(index));
    answers.add(registers.getSubRegIdxSize(index));
  }
  answers.finish();

  answers.start("bank_bits");
  if (const RegisterBankInfo *banks = function.getSubtarget().getRegBankInfo())
    for (unsigned bank = 0; bank < banks->getNumRegBanks(); ++bank)
      answers.add(banks->getMaximumSize(bank));
  answers.finish();

  answers.start("sub_classes");
  for (unsigned id = 0; id < classes; ++id)
    for (unsigned index = 1; index < indices; ++index)
      if (const auto *sub = registers.getSubClassWithSubReg(registers.getRegClass(id), index))
        for (unsigned value : {id, index, sub->getID()})
          answers.add(value);
  answers.finish();

  answerOperandClasses(answers, function);

  answers.start("largest_super_classes");
  for (unsigned id = 0; id < classes; ++id)
    answers.addClass(registers.getLargestLegalSuperClass(registers.getRegClass(id), function));
  answers.finish();
}

inline void answerReserved(Answers &answers, const BitVector &reserved) {
  answers.start("reserved");
  for (unsigned reg : reserved.set_bits())
    answers.add(reg);
  answers.finish();
}

inline void answerAll(Answers &answers, Machine machine) {
  const TargetSubtargetInfo &subtarget = machine.subtarget();
  const TargetRegisterInfo &registers = *subtarget.getRegisterInfo();
  const TargetInstrInfo &instrs = *subtarget.getInstrInfo();
  answers.start("features");
  auto features = subtarget.getAllProcessorFeatures();
  for (size_t index = 0; index < features.size(); ++index)
    if (subtarget.getFeatureBits()[features[index].Value])
      answers.add(index);
  answers.finish();

  answers.start("data_layout " + machine.target->createDataLayout().getStringRepresentation());
  answers.finish();

  answers.start("special");
  answers.add(instrs.getCallFrameSetupOpcode());
  answers.add(instrs.getCallFrameDestroyOpcode());
  answers.add(instrs.getReturnOpcode());
  answers.add(number(subtarget.getTargetLowering()->getStackPointerRegisterToSaveRestore()));
  answers.finish();

  answers.start("dwarf");
  for (unsigned reg = 1; reg < registers.getNumRegs(); ++reg)
    if (registers.getDwarfRegNum(reg, true) >= 0)
      answers.add(reg);
  answers.finish();

  std::vector<MachineFunction *> functions = machine.load(scenarios);
  for (const MachineFunction *function : functions)
    answerReserved(answers, function->getRegInfo().getReservedRegs());
  MachineFunction &withAsm = *functions.back();
  withAsm.setHasInlineAsm(true);
  answerReserved(answers, withAsm.getSubtarget().getRegisterInfo()->getReservedRegs(withAsm));
  answerClasses(answers, *functions.front());
}
} // namespace probe
