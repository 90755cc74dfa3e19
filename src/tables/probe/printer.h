// Asks a backend's instruction printer how it spells an operand.
#pragma once

#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "machine.h"

namespace probe {

struct Printer {
  Triple triple;
  const MCInstrInfo *info;
  const MCRegisterInfo *registers;
  // Null if the backend has none.
  MCInstPrinter *printer;

  explicit Printer(const Triple &triple) : triple(triple) {
    TargetMachine &machine = *Machine(triple).target;
    auto address = [](auto &&info) { return firstOf(info, TRY(&*it), TRY(&it)); };
    info = address(machine.getMCInstrInfo());
    registers = address(machine.getMCRegisterInfo());
    printer = findTarget(triple)->createMCInstPrinter(triple, 0, *address(machine.getMCAsmInfo()),
                                                      *info, *registers);
    if (printer)
      printer->applyTargetSpecificCLOption("no-aliases");
  }

  // Null for a pseudo, which has no assembly.
  const char *mnemonic(unsigned opcode) const {
    MCInst instr;
    instr.setOpcode(opcode);
    auto [text, bits] = firstOf(*printer, TRY(it.getMnemonic(instr)), TRY(it.getMnemonic(&instr)));
    return bits && opcode > TargetOpcode::GENERIC_OP_END ? text : nullptr;
  }

  std::unique_ptr<MCSubtargetInfo> subtarget(StringRef cpu = "") const {
    return std::unique_ptr<MCSubtargetInfo>(
        firstOf(*findTarget(triple), TRY(it.createMCSubtargetInfo(triple, cpu, "")),
                TRY(it.createMCSubtargetInfo(triple.str(), cpu, ""))));
  }

  // Each register is the first of its class, and each number is 1, which nearly every operand takes.
  MCInst sample(unsigned opcode) const {
    MCInst instr;
    instr.setOpcode(opcode);
    for (const MCOperandInfo &operand : info->get(opcode).operands()) {
      int id = firstOf(*info, TRY(int(it.getOpRegClassID(operand, 0))), TRY(int(operand.RegClass)));
      bool hasMember = id >= 0 && registers->getRegClass(id).getNumRegs() > 0;
      instr.addOperand(hasMember ? MCOperand::createReg(registers->getRegClass(id).getRegister(0))
                                 : MCOperand::createImm(1));
    }
    return instr;
  }

  std::string print(MCInst instr, unsigned index, int64_t value, const MCSubtargetInfo &on) const {
    instr.getOperand(index) = MCOperand::createImm(value);
    std::string text;
    raw_string_ostream out(text);
    printer->printInst(&instr, 0, "", on, out);
    out.flush();
    return text;
  }
};
} // namespace probe
