// Register banks, and the bank of each class.
#include "llvm/CodeGen/RegisterBank.h"
#include "llvm/CodeGen/RegisterBankInfo.h"
#include "machine.h"

namespace probe {

inline void printBanks(Out &out, const Triple &triple) {
  const TargetSubtargetInfo &subtarget = Machine(triple).subtarget();
  const TargetRegisterInfo &registers = *subtarget.getRegisterInfo();
  const RegisterBankInfo *banks = subtarget.getRegBankInfo();
  if (!banks)
    return;
  for (unsigned bank = 0; bank < banks->getNumRegBanks(); ++bank) {
    out << "bank " << banks->getRegBank(bank).getName();
    for (unsigned id = 0; id < registers.getNumRegClasses(); ++id)
      if (banks->getRegBank(bank).covers(*registers.getRegClass(id)))
        out << ' ' << id;
    out << '\n';
  }
  // For a class that it does not expect, a backend crashes or answers with rubbish. So an answer
  // counts only if the bank covers the class, except on AMDGPU, which decides by class flags.
  for (unsigned id = 0; id < registers.getNumRegClasses(); ++id) {
    const auto &regClass = *registers.getRegClass(id);
    bool alwaysRight = triple.isAMDGCN() ||
                       StringRef(registers.getRegClassName(&regClass)) == "GPR64sponly";
    out << isolated([&](Out &out) {
      for (unsigned bits : {1, 32}) {
        const RegisterBank *answer = &banks->getRegBankFromRegClass(regClass, LLT::scalar(bits));
        for (unsigned bank = 0; bank < banks->getNumRegBanks(); ++bank)
          if (answer == &banks->getRegBank(bank) && (alwaysRight || answer->covers(regClass)))
            out << "class_bank " << id << ' ' << bits << ' ' << bank << '\n';
      }
    });
  }
}
} // namespace probe
