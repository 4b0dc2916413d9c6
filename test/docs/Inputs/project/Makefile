app: main.o digest.o
	$(CC) $(LDFLAGS) $^ -o $@
CFLAGS = -O2
clean:
	rm -f app *.o
