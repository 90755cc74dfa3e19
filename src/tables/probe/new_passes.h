// The names of the target-independent passes of the new pass manager.
#include "llvm/Passes/PassBuilder.h"
#include "support.h"

namespace probe {

inline void printNewPasses(Out &out) {
  std::string listing;
  raw_string_ostream stream(listing);
  PassBuilder().printPassNames(stream);
  SmallVector<StringRef, 0> lines;
  StringRef(stream.str()).split(lines, '\n');
  for (StringRef line : lines)
    if (line.consume_front("  "))
      out << "new_pass " << line.split('<').first << '\n';
}
} // namespace probe
