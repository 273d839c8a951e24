"""What tests share: real repositories, real processes and the tools that judge them."""
