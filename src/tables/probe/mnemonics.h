// The assembly mnemonic of each opcode that has one.
#include "printer.h"

namespace probe {

inline void printMnemonics(Out &out, const Triple &triple) {
  Printer printer(triple);
  for (unsigned opcode = 0; printer.printer && opcode < printer.info->getNumOpcodes(); ++opcode) {
    const char *text = printer.mnemonic(opcode);
    StringRef word = StringRef(text ? text : "").ltrim().take_until([](char c) { return c <= ' ' || c > '~'; });
    if (!word.empty() && isalpha(word.front()))
      out << "mnemonic " << opcode << ' ' << word << '\n';
  }
}
} // namespace probe
