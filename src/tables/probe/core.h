// The one section that must compile: architectures, opcodes, registers and class members.
// It uses only the MC layer, which changes least.
#pragma once

#include "llvm/MC/MCInstrDesc.h"
#include "support.h"
#include <set>
#ifdef WITH_CLASSES
#include "machine.h"
#endif

namespace probe {

// LLVM cannot list the spellings that it accepts, so these are put to it as candidates.
inline std::set<std::string> candidateSpellings() {
  SmallVector<StringRef, 0> aliases, versions;
  StringRef("i486 i586 i686 i786 i886 i986 amd64 x86_64h powerpcspe ppc ppc32 ppcle ppc32le ppu "
            "ppc64 ppc64le xscale xscaleeb arm64 arm64_32 arm64e arm64eb arm64ec aarch64_lfi mipseb "
            "mipsallegrex mipsisa32r6 mipsr6 mipsallegrexel mipsisa32r6el mipsr6el mips64eb "
            "mipsn32 mipsisa64r6 mips64r6 mipsn32r6 mipsn32el mipsisa64r6el mips64r6el "
            "mipsn32r6el systemz sparc64 bpf bpf_le bpf_be x86_64_lfi amdgcn")
      .split(aliases, ' ');
  StringRef("4 4t 5 5t 5e 5te 5tej 6 6j 6k 6kz 6t2 6m 6sm 7 7a 7ve 7r 7m 7em 7s 7k 8 8a 8r "
            "8m.base 8m.main 8.1m.main 8.1a 8.2a 8.3a 8.4a 8.5a 8.6a 8.7a 8.8a 8.9a 9 9a 9.1a "
            "9.2a 9.3a 9.4a 9.5a 9.6a 9.7a")
      .split(versions, ' ');
  std::set<std::string> spellings;
  for (StringRef alias : aliases)
    spellings.insert(alias.str());
  for (StringRef version : versions)
    for (const char *family : {"armv", "armebv", "thumbv", "thumbebv"})
      spellings.insert(family + version.str());
  for (int minor = 0; minor <= 9; ++minor)
    for (const char *family : {"spirv1.", "spirv32v1.", "spirv64v1.", "dxilv1."})
      spellings.insert(family + std::to_string(minor));
  for (int arch = 1; arch <= Triple::LastArchType; ++arch)
    spellings.insert(Triple::getArchTypeName(Triple::ArchType(arch)).str());
  return spellings;
}

inline std::string canonicalArch(const std::string &spelling) {
  return Triple::getArchTypeName(Triple(spelling).getArch()).str();
}

inline void printArchitectures(Out &out) {
  for (const std::string &spelling : candidateSpellings()) {
    const Target *target = findTarget(Triple(spelling));
    std::unique_ptr<MCInstrInfo> info(target ? target->createMCInstrInfo() : nullptr);
    if (info)
      out << "arch " << spelling << ' ' << canonicalArch(spelling) << ' '
          << target->getBackendName() << ' ' << info->getNumOpcodes() << '\n';
  }
  for (const Target &target : TargetRegistry::targets())
    if (Triple::ArchType arch = Triple::getArchTypeForLLVMName(target.getName()))
      out << "march " << target.getName() << ' ' << Triple::getArchTypeName(arch) << '\n';
}

// The bits are in the order of `InstrFlags`, whatever order this LLVM keeps them in.
inline uint64_t instrFlags(const MCInstrDesc &desc) {
#define FLAG(query) firstOf(desc, TRY(bool(it.query())), TRY(false))
  const bool flags[] = {
      FLAG(isPreISelOpcode), FLAG(isVariadic), FLAG(hasOptionalDef), FLAG(isPseudo),
      FLAG(isMetaInstruction), FLAG(isReturn), bool(desc.getFlags() >> MCID::EHScopeReturn & 1),
      FLAG(isCall), FLAG(isBarrier), FLAG(isTerminator), FLAG(isBranch), FLAG(isIndirectBranch),
      FLAG(isCompare), FLAG(isMoveImmediate), FLAG(isMoveReg), FLAG(isBitcast), FLAG(isSelect),
      FLAG(hasDelaySlot), FLAG(canFoldAsLoad), FLAG(mayLoad), FLAG(mayStore),
      FLAG(mayRaiseFPException), FLAG(isPredicable), FLAG(isNotDuplicable),
      FLAG(hasUnmodeledSideEffects), FLAG(isCommutable), FLAG(isConvertibleTo3Addr),
      FLAG(usesCustomInsertionHook), FLAG(hasPostISelHook), FLAG(isRematerializable),
      FLAG(isAsCheapAsAMove), FLAG(hasExtraSrcRegAllocReq), FLAG(hasExtraDefRegAllocReq),
      FLAG(isRegSequenceLike), FLAG(isExtractSubregLike), FLAG(isInsertSubregLike),
      FLAG(isConvergent), FLAG(isAdd), FLAG(isTrap), FLAG(variadicOpsAreDefs),
      FLAG(isAuthenticated)};
#undef FLAG
  uint64_t bits = 0;
  for (size_t bit = 0; bit < std::size(flags); ++bit)
    bits |= uint64_t(flags[bit]) << bit;
  return bits;
}

// The numbering of `OperandKind`, and the index of a generic type or immediate.
inline std::pair<unsigned, unsigned> operandKind(const MCOperandInfo &operand) {
  if (operand.isGenericType())
    return {5, operand.getGenericTypeIndex()};
  if (operand.isGenericImm())
    return {6, operand.getGenericImmIndex()};
  switch (operand.OperandType) {
  case MCOI::OPERAND_IMMEDIATE: return {1, 0};
  case MCOI::OPERAND_REGISTER: return {2, 0};
  case MCOI::OPERAND_MEMORY: return {3, 0};
  case MCOI::OPERAND_PCREL: return {4, 0};
  default: return {operand.OperandType >= MCOI::OPERAND_FIRST_TARGET ? 7 : 0, 0};
  }
}

template <class Range> void printNumbers(Out &out, const Range &range) {
  for (auto item : range)
    out << ' ' << number(item);
}

// Lists within a record are separated by `|`.
inline void printOpcodes(Out &out, const Triple &triple) {
  std::unique_ptr<MCInstrInfo> info(findTarget(triple)->createMCInstrInfo());
  for (unsigned opcode = 0; opcode < info->getNumOpcodes(); ++opcode) {
    const MCInstrDesc &desc = info->get(opcode);
    out << "opcode " << info->getName(opcode) << ' ' << instrFlags(desc) << ' ' << desc.TSFlags
        << ' ' << desc.getSize() << ' ' << desc.getNumDefs();
    printNumbers(out, desc.implicit_defs());
    out << " |";
    printNumbers(out, desc.implicit_uses());
    out << " |";
    for (unsigned index = 0; index < desc.getNumOperands(); ++index) {
      const MCOperandInfo &operand = desc.operands()[index];
      bool earlyClobber = desc.getOperandConstraint(index, MCOI::EARLY_CLOBBER) != -1;
      auto [kind, genericIndex] = operandKind(operand);
      out << ' ' << unsigned(operand.OperandType) << ' ' << kind << ' ' << genericIndex << ' '
          << (operand.isPredicate() | operand.isOptionalDef() << 1 | earlyClobber << 2 |
              operand.isBranchTarget() << 3)
          << ' ' << desc.getOperandConstraint(index, MCOI::TIED_TO) + 1;
    }
    out << '\n';
  }
}

inline void printRegisters(Out &out, const Triple &triple) {
  auto owned = createRegisterInfo(triple);
  const MCRegisterInfo *info = owned.get();
#ifdef WITH_CLASSES
  // SPIR-V leaves its MC layer's description empty; only the code generator has one.
  if (info->getNumRegs() == 0)
    info = Machine(triple).subtarget().getRegisterInfo();
#endif
  out << "register noreg 0 0\n";
  for (unsigned reg = 1; reg < info->getNumRegs(); ++reg) {
    bool constant = firstOf(*info, TRY(it.isConstant(reg)), TRY(false));
    bool artificial = firstOf(*info, TRY(it.isArtificial(reg)), TRY(false));
    out << "register " << info->getName(reg) << ' ' << info->getEncodingValue(reg) << ' '
        << (constant | artificial << 1);
    printNumbers(out, info->regunits(reg));
    out << " |";
    for (MCSubRegIndexIterator sub(reg, info); sub.isValid(); ++sub)
      out << ' ' << sub.getSubRegIndex() << ' ' << number(sub.getSubReg());
    out << '\n';
  }
  for (unsigned unit = 0; unit < info->getNumRegUnits(); ++unit) {
    out << "unit";
    for (MCRegUnitRootIterator root(static_cast<MCRegUnit>(unit), info); root.isValid(); ++root)
      out << ' ' << number(*root);
    out << '\n';
  }
  for (unsigned id = 0; id < info->getNumRegClasses(); ++id) {
    const auto &regClass = info->getRegClass(id);
    out << "class " << info->getRegClassName(&regClass) << ' ' << int(regClass.isAllocatable());
    printNumbers(out, regClass);
    out << '\n';
  }
}
} // namespace probe
