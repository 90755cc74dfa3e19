// The other names that MIR can mention: register masks, target flags and target indices.
#include "machine.h"

namespace probe {

template <class Pairs> void printNamed(Out &out, const char *tag, const Pairs &pairs) {
  for (const auto &[value, name] : pairs)
    out << tag << ' ' << name << ' ' << unsigned(value) << '\n';
}

inline void printNames(Out &out, const Triple &triple) {
  const TargetSubtargetInfo &subtarget = Machine(triple).subtarget();
  const TargetRegisterInfo &registers = *subtarget.getRegisterInfo();
  for (size_t mask = 0; mask < registers.getRegMasks().size(); ++mask) {
    out << "mask " << registers.getRegMaskNames()[mask];
    for (unsigned reg = 1; reg < registers.getNumRegs(); ++reg)
      if (registers.getRegMasks()[mask][reg / 32] >> reg % 32 & 1)
        out << ' ' << reg;
    out << '\n';
  }
  const TargetInstrInfo &info = *subtarget.getInstrInfo();
  printNamed(out, "direct_flag", info.getSerializableDirectMachineOperandTargetFlags());
  printNamed(out, "bitmask_flag", info.getSerializableBitmaskMachineOperandTargetFlags());
  printNamed(out, "memory_flag", info.getSerializableMachineMemOperandTargetFlags());
  printNamed(out, "target_index", info.getSerializableTargetIndices());
}
} // namespace probe
