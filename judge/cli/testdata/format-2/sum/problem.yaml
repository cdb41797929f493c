name: Sum
