// How each number of each instruction is printed. Operands that print alike have one format, which
// is how a shift or a condition is recognised where the backend gives it no operand type.
#include "llvm/ADT/StringExtras.h"
#include "printer.h"
#include "switches.h"

namespace probe {

// The order is that of `Position` in the tables.
enum class Position { Other, Offset, VectorOffset, Lane };

template <class Range> size_t sharedLength(const Range &a, const Range &b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

// The instruction's text for each of a few values of one operand.
struct Samples {
  std::vector<int64_t> values;
  std::vector<std::string> lines;

  static std::string withoutDigits(std::string text) {
    erase_if(text, isDigit);
    return text;
  }

  // A printer may crash or hang on a value that is not valid. So larger ones are tried only while
  // nothing but digits changes.
  explicit Samples(const std::function<std::string(int64_t)> &print) {
    bool onlyDigitsChange = true;
    for (int64_t value : {1, 2, 3, 8, 16, 32, 64, 256, 4096}) {
      if (value > 3 && !onlyDigitsChange)
        break;
      values.push_back(value);
      lines.push_back(print(value));
      onlyDigitsChange &= withoutDigits(lines.back()) == withoutDigits(lines.front());
    }
    // A switch shows only in its difference from 0.
    if (all_equal(lines))
      values = {1, 0}, lines = {lines.front(), print(0)};
  }

  // How many characters all lines share before, and after, the fields in which they differ.
  std::pair<size_t, size_t> margins() const {
    StringRef first = lines.front(), separators = "\t,[]()!";
    size_t before = first.size(), after = first.size();
    for (StringRef line : lines)
      before = std::min(before, sharedLength(first, line));
    while (before > 0 && !separators.contains(first[before - 1]))
      --before;
    for (StringRef line : lines)
      after = std::min(after, sharedLength(reverse(first.drop_front(before)), reverse(line.drop_front(before))));
    while (after > 0 && !separators.contains(first[first.size() - after]))
      --after;
    return {before, after};
  }
};

// An address is `8(a0)`, `[x0, #8]` or `[x0], #8`. The bracket of a lane follows its register.
inline Position positionOf(StringRef before, StringRef after) {
  if (after.starts_with("("))
    return Position::Offset;
  size_t open = before.rfind('[');
  if (open == StringRef::npos)
    return Position::Other;
  if (!isSpace(before[open - 1]))
    return open + 1 == before.size() ? Position::Lane : Position::Other;
  if (before.drop_front(open).contains(']') && !before.ends_with("],"))
    return Position::Other;
  return after.contains("mul vl") ? Position::VectorOffset : Position::Offset;
}

// The position and scale, which are 0 unless a multiple of the value is printed, and then in hex
// the fields themselves. Empty if the operand is not printed.
inline std::string formatOf(const Samples &samples) {
  if (all_equal(samples.lines))
    return "";
  auto [before, after] = samples.margins();
  std::string fields;
  int64_t scale = 0;
  for (size_t index = 0; index < samples.lines.size(); ++index) {
    StringRef field = StringRef(samples.lines[index]).drop_front(before).drop_back(after).trim();
    fields += field.str() + '|';
    int64_t printed = 0;
    field.ltrim('#').getAsInteger(10, printed);
    if (index == 0)
      scale = printed;
    if (printed != scale * samples.values[index] || scale < 0 || scale > 256)
      scale = 0;
  }
  StringRef line = samples.lines.front();
  Position position = scale ? positionOf(line.take_front(before), line.take_back(after)) : Position::Other;
  return std::to_string(int(position)) + ' ' + std::to_string(scale) + ' ' + toHex(fields);
}

inline void printFormats(Out &out, const Triple &triple) {
  if (triple.isAMDGCN())
    return printSwitches(out, triple);
  // Other backends type their operands, or have none that are encoded.
  if (!triple.isAArch64() && !triple.isARM() && !triple.isRISCV())
    return;
  Printer printer(triple);
  auto subtarget = printer.subtarget();
  std::vector<std::pair<unsigned, unsigned>> numbers;
  for (unsigned opcode = 0; opcode < printer.info->getNumOpcodes(); ++opcode) {
    MCInst instr = printer.mnemonic(opcode) ? printer.sample(opcode) : MCInst();
    for (unsigned index = 0; index < instr.getNumOperands(); ++index)
      if (instr.getOperand(index).isImm() && !printer.info->get(opcode).operands()[index].isPredicate())
        numbers.push_back({opcode, index});
  }
  // Each answer is a line. After a crash, the next process goes on from the following operand.
  for (size_t next = 0; next < numbers.size(); ++next) {
    std::string answers = isolated([&](Out &answer) {
      for (auto [opcode, index] : drop_begin(numbers, next)) {
        MCInst instr = printer.sample(opcode);
        auto print = [&, index = index](int64_t value) { return printer.print(instr, index, value, *subtarget); };
        answer << formatOf(Samples(print)) << '\n';
        answer.flush();
      }
    });
    for (StringRef rest = answers; !rest.empty(); ++next) {
      auto [format, others] = rest.split('\n');
      if (!format.empty())
        out << "format " << numbers[next].first << ' ' << numbers[next].second << ' ' << format << '\n';
      rest = others;
    }
  }
}
} // namespace probe
