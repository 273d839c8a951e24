function total(items)
  return #items
end
