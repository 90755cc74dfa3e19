// What each bit of AMDGPU's source modifiers prints. One bit negates a source in one instruction,
// its low half in another, and does nothing in a third.
#include "llvm/ADT/StringExtras.h"
#include "printer.h"

namespace probe {

// The first word that a bit changes. `-_` stands around the source, and `.` is no change. A `!`
// marks a list that is printed while the bit is clear, which means that it is usually set.
inline std::string changedWord(StringRef without, StringRef with) {
  SmallVector<StringRef> before, after;
  SplitString(without, before);
  SplitString(with, after);
  auto [old, changed] = std::mismatch(before.begin(), before.end(), after.begin(), after.end());
  if (changed == after.end() || after.size() < before.size())
    return ".";
  StringRef word = changed->rtrim(','), oldWord = old == before.end() ? "" : old->rtrim(',');
  if (word.contains(":[") && isAlpha(word.front()))
    return (oldWord.split(':').first == word.split(':').first ? "!" : "") + word.str();
  size_t at = oldWord.empty() ? StringRef::npos : word.find(oldWord);
  return at == StringRef::npos ? "." : (word.take_front(at) + "_" + word.drop_front(at + oldWord.size())).str();
}

inline void printSwitches(Out &out, const Triple &triple) {
  Printer printer(triple);
  // The modifiers print alike on every CPU. One of these has every form of DPP, and the other the
  // registers of matrix products.
  auto withDpp = printer.subtarget("gfx1100"), withMatrices = printer.subtarget("gfx950");
  int type = -1;
  for (unsigned opcode = 0; opcode < printer.info->getNumOpcodes(); ++opcode)
    if (printer.info->getName(opcode) == "V_ADD_F32_e64")
      type = printer.info->get(opcode).operands()[1].OperandType;
  for (unsigned opcode = 0; opcode < printer.info->getNumOpcodes(); ++opcode) {
    MCInst instr = printer.mnemonic(opcode) ? printer.sample(opcode) : MCInst();
    for (MCOperand &operand : instr)
      if (operand.isImm())
        operand.setImm(0);
    for (unsigned index = 0; index < instr.getNumOperands(); ++index) {
      // A scaled matrix product gives its modifiers no type, and prints any number in any operand.
      int ownType = printer.info->get(opcode).operands()[index].OperandType;
      bool isMatrix = StringRef(printer.mnemonic(opcode)).starts_with("v_mfma_scale");
      if (ownType != type && !(isMatrix && ownType == MCOI::OPERAND_IMMEDIATE))
        continue;
      const auto &subtarget = isMatrix ? withMatrices : withDpp;
      std::string without = printer.print(instr, index, 0, *subtarget);
      out << "format " << opcode << ' ' << index << " 0 0 switches";
      for (int64_t bit = 1; bit <= 16; bit *= 2)
        out << ' ' << changedWord(without, printer.print(instr, index, bit, *subtarget));
      out << '\n';
    }
  }
}
} // namespace probe
