"""Members of std::string and steps through a std::map, which are calls of the
C++ library."""

from ..program import Program


def add(program: Program) -> None:
    file = program.file("cpp")
    program.add(file, """
        #include <map>
        #include <string>
        static thread_local std::string containers_text;
        static thread_local std::map<u64, u64> containers_tree;""")
    program.step("containers", """
        std::string &text = containers_text;
        std::string word("abracadabra, and abracadabra again", x % 35);
        text.append(word);
        text.append(x % 5, 'b');
        text.append(text, text.size() / 2, x % 7);
        u64 sum = text.find('c', x % 9) + (word == "abra") +
                  (text.compare("abrac") < 0);
        if (x & 8)
          text = word;
        text.resize(x % (unseen ? 200 : $limit), 'z');
        for (char c : text)
          sum = sum * 31 + c;
        containers_tree[x % 6] = sum;
        containers_tree.erase(sum % 6);
        for (auto [key, value] : containers_tree)
          sum = sum * $k + (key ^ value);
        return $call(sum + text.capacity());""", file,
                 limit=program.pick("12", "60"))
