// The value types that each register class may hold.
#include "llvm/CodeGen/ValueTypes.h"
#include "machine.h"

namespace probe {

inline void printValueTypes(Out &out, const Triple &triple) {
  const TargetRegisterInfo &info = *Machine(triple).subtarget().getRegisterInfo();
  for (unsigned id = 0; id < info.getNumRegClasses(); ++id) {
    const auto &regClass = *info.getRegClass(id);
    out << "value_types";
    for (auto type = info.legalclasstypes_begin(regClass); type != info.legalclasstypes_end(regClass); ++type)
      out << ' ' << EVT(MVT(MVT::SimpleValueType(*type))).getEVTString();
    out << '\n';
  }
}
} // namespace probe
