CXXFLAGS = -O2 -Wall -Wextra

brackets: main.cpp brackets.cpp brackets.h
	$(CXX) $(CXXFLAGS) -o $@ main.cpp brackets.cpp

.PHONY: test
test:
	$(CXX) -o brackets_test brackets_test.cpp brackets.cpp -lgtest -lgtest_main -pthread
	./brackets_test
