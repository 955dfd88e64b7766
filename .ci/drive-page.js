// Uses the page for N = 4 as a reader would, and leaves the verdict in its title.
const element = (id) => document.getElementById(id);
const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const wait = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const count = (selector) => document.querySelectorAll(selector).length;

function expect(actual, expected) {
  if (actual !== expected) throw new Error(`${actual} is not ${expected}`);
}

try {
  element("next").click();
  expect(element("words").textContent, "Place a queen at (1,1).");
  expect(count("[data-mark=x]"), 9);
  press("ArrowRight");
  press("ArrowRight");
  expect(element("words").textContent, "Dead end: row 3 has no square left.");
  expect(count("#tree .dead-end"), 1);
  press("ArrowLeft");
  expect(count("#tree .dead-end"), 0);
  press("End");
  expect(count("[data-mark=Q]"), 4);
  expect(element("count-place").textContent, "8");

  press("3");
  expect(element("propagate").getAttribute("aria-pressed"), "true");
  element("last").click();
  expect(element("count-place").textContent, "4");

  element("backtrack").click();
  press(" ");
  await wait(1200);
  expect(element("position").value, "3");
  press(" ");
  await wait(1200);
  expect(element("position").value, "3");
  for (const key of "+++++ ") press(key);
  await wait(1200);
  expect(element("count-solution").textContent, "1");
  expect(element("play").textContent, "Play");
  document.title = "passed";
} catch (error) {
  document.title = error.stack.replaceAll("\n", " ");
}
