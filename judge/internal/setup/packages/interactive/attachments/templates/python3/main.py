"""This entry halves the range with each guess. Debug prints go to standard error."""


def main() -> None:
    """Play one game."""
    low, high = 1, int(input())
    reply = ""
    while reply != "correct":
        guess = (low + high) // 2
        print(guess, flush=True)
        reply = input()
        if reply == "higher":
            low = guess + 1
        else:
            high = guess - 1


if __name__ == "__main__":
    main()
