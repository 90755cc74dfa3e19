// The assembly mnemonic of each opcode that has one.
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "machine.h"

namespace probe {

inline void printMnemonics(Out &out, const Triple &triple) {
  TargetMachine &machine = *Machine(triple).target;
  auto address = [](auto &&info) { return firstOf(info, TRY(&*it), TRY(&it)); };
  const MCInstrInfo &info = *address(machine.getMCInstrInfo());
  MCInstPrinter *printer = findTarget(triple)->createMCInstPrinter(
      triple, 0, *address(machine.getMCAsmInfo()), info, *address(machine.getMCRegisterInfo()));
  for (unsigned opcode = 0; printer && opcode < info.getNumOpcodes(); ++opcode) {
    MCInst instr;
    instr.setOpcode(opcode);
    auto [text, bits] = firstOf(*printer, TRY(it.getMnemonic(instr)), TRY(it.getMnemonic(&instr)));
    if (!text || !bits || opcode <= TargetOpcode::GENERIC_OP_END)
      continue;
    StringRef word = StringRef(text).ltrim().take_until([](char c) { return c <= ' ' || c > '~'; });
    if (!word.empty() && isalpha(word.front()))
      out << "mnemonic " << opcode << ' ' << word << '\n';
  }
}
} // namespace probe
