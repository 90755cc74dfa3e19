// Prints AMDGPU's table of named operands: for each opcode below the count that it is given, the
// index of each operand and LLVM's number for its name. For each pseudo, it also prints the opcodes
// that it becomes on some generation.
//
// No header declares those tables and the shared library hides them, so this is a program of its own
// that is linked with the static libraries.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <vector>

namespace llvm::AMDGPU {
enum class OpName;
// Each LLVM has one of these.
[[gnu::weak]] int16_t getNamedOperandIdx(uint16_t, uint16_t);
[[gnu::weak]] int16_t getNamedOperandIdx(uint16_t, OpName);
[[gnu::weak]] int16_t getNamedOperandIdx(uint32_t, OpName);
[[gnu::weak]] int getMCOpcode(uint16_t, unsigned);
[[gnu::weak]] int getMCOpcode(uint32_t, unsigned);
[[gnu::weak]] int getMFMAEarlyClobberOp(uint16_t);
[[gnu::weak]] int getMFMAEarlyClobberOp(uint32_t);
// A weak reference does not bring its object file out of the library. This one does.
unsigned getAMDHSACodeObjectVersion(unsigned);
} // namespace llvm::AMDGPU

using namespace llvm::AMDGPU;

static int indexOf(unsigned opcode, unsigned name) {
  if (int16_t (*ask)(uint32_t, OpName) = getNamedOperandIdx)
    return ask(opcode, OpName(name));
  if (int16_t (*ask)(uint16_t, OpName) = getNamedOperandIdx)
    return ask(opcode, OpName(name));
  return getNamedOperandIdx(uint16_t(opcode), uint16_t(name));
}

// The encodings from gfx6 to gfx1250. LLVM does not say how many it has, and newer releases crash
// if asked for one too many, so a pseudo that only a later one has is left out.
const unsigned generations = 13;

// It is not an opcode if the generation lacks the instruction.
static int realOpcode(unsigned opcode, unsigned generation) {
  // A matrix product that accumulates in place is printed as the one that does not.
  int plain = -1;
  if (int (*ask)(uint32_t) = getMFMAEarlyClobberOp)
    plain = ask(opcode);
  else if (int (*ask)(uint16_t) = getMFMAEarlyClobberOp)
    plain = ask(opcode);
  if (plain >= 0)
    opcode = plain;
  if (int (*ask)(uint32_t, unsigned) = getMCOpcode)
    return ask(opcode, generation);
  if (int (*ask)(uint16_t, unsigned) = getMCOpcode)
    return ask(opcode, generation);
  return -1;
}

int main(int count, char **arguments) {
  if (count != 2)
    return getAMDHSACodeObjectVersion(0u);
  std::vector<std::map<int, unsigned>> names(atoi(arguments[1]));
  // The number of names is not known. One too many reads into the table's next row, which shows as
  // an operand with two names.
  for (unsigned name = 0; name < 1024; ++name) {
    std::vector<int> indices;
    bool isPastEnd = false;
    for (unsigned opcode = 0; opcode < names.size() && !isPastEnd; ++opcode) {
      indices.push_back(indexOf(opcode, name));
      isPastEnd = names[opcode].count(indices.back());
    }
    if (isPastEnd)
      break;
    for (unsigned opcode = 0; opcode < names.size(); ++opcode)
      if (indices[opcode] >= 0)
        names[opcode][indices[opcode]] = name;
  }
  for (unsigned opcode = 0; opcode < names.size(); ++opcode) {
    printf("named %u", opcode);
    for (auto [index, name] : names[opcode])
      printf(" %d %u", index, name);
    printf("\n");
    for (unsigned generation = 0; generation < generations; ++generation)
      if (unsigned real = realOpcode(opcode, generation); real < names.size())
        printf("printed_as %u %u\n", opcode, real);
  }
}
