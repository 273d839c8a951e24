class Cart {
  Cart.empty() : items = [];
  final List<int> items;
  int get size => items.length;
}
