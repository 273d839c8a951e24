test("starts empty", () => {
  expect(basket()).toEqual([]);
});
