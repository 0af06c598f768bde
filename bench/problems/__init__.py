"""The inputs: real and generated samples, and the files that hold them."""
