// A program's pace follows its own CPU clock, so no load on the machine changes
// what a trial finds.

// Whether this executable holds the text. It is given backwards, or the
// executable always would.
int holds(const char *Backwards);
#define IS_OPTIMISED holds("deilppa eliforp :enutkniL")

void spend(double Milliseconds);
