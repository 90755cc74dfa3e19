// Sub-register indices, and how register classes relate to each other.
#include "machine.h"

namespace probe {

inline void printClassMask(Out &out, const TargetRegisterInfo &info, const uint32_t *mask) {
  for (unsigned id = 0; id < info.getNumRegClasses(); ++id)
    if (mask[id / 32] >> id % 32 & 1)
      out << ' ' << id;
  out << '\n';
}

inline void printClasses(Out &out, const Triple &triple) {
  const TargetRegisterInfo &info = *Machine(triple).subtarget().getRegisterInfo();
  unsigned indices = info.getNumSubRegIndices();
  for (unsigned index = 1; index < indices; ++index)
    out << "sub_index " << info.getSubRegIndexName(index) << ' '
        << info.getSubRegIndexLaneMask(index).getAsInteger() << '\n';
  for (unsigned id = 0; id < info.getNumRegClasses(); ++id) {
    const auto *regClass = info.getRegClass(id);
    out << "class_details " << regClass->getLaneMask().getAsInteger() << ' '
        << unsigned(regClass->TSFlags);
    printClassMask(out, info, regClass->getSubClassMask());
    for (SuperRegClassIterator super(regClass, &info); super.isValid(); ++super) {
      out << "super_classes " << id << ' ' << super.getSubReg();
      printClassMask(out, info, super.getMask());
    }
    for (unsigned index = 1; index < indices; ++index)
      if (const auto *sub = info.getSubRegisterClass(regClass, index))
        out << "sub_register_class " << id << ' ' << index << ' ' << sub->getID() << '\n';
  }
}
} // namespace probe
