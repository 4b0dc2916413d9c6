//===- leveldb.cpp - Counts pairs of words in a database ------------------===//

#include <fstream>
#include <iostream>
#include <leveldb/db.h>
#include <leveldb/filter_policy.h>
#include <memory>

int main(int, char **Argv) {
  leveldb::Options Options;
  Options.create_if_missing = true;
  Options.write_buffer_size = 1 << 17;
  Options.filter_policy = leveldb::NewBloomFilterPolicy(10);
  leveldb::DB *Opened;
  if (!leveldb::DB::Open(Options, "pairs", &Opened).ok())
    return 1;
  std::unique_ptr<leveldb::DB> DB(Opened);
  std::ifstream Input(Argv[1]);
  std::string Last, Word;
  for (int Left = 30000; Left && Input >> Word; --Left, Last = Word) {
    std::string Key = Last + ' ' + Word, Tally;
    DB->Get({}, Key, &Tally);
    if (Tally.size() > 3)
      DB->Delete({}, Key);
    else
      DB->Put({}, Key, Tally + '|');
  }
  DB->CompactRange(nullptr, nullptr);
  std::unique_ptr<leveldb::Iterator> Pair(DB->NewIterator({}));
  for (Pair->SeekToFirst(); Pair->Valid(); Pair->Next())
    std::cout << Pair->key().ToString() << Pair->value().ToString() << '\n';
}
