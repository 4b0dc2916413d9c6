CXXFLAGS = -O2
objects = Expr.o Main.o Orders.o Query.o Value.o

app: $(objects)
	$(CXX) $(LDFLAGS) $^ -o $@

$(objects): $(wildcard *.h)

clean:
	rm -f app $(objects)
