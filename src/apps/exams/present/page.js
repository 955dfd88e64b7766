const MAX_SEATS_SHOWN = 1000;
const wanted = (input) => input.value.trim().toLowerCase();

document.getElementById("filter").oninput = ({ target }) => {
  const text = wanted(target);
  for (const exam of document.querySelectorAll(".exam")) exam.hidden = !exam.textContent.toLowerCase().includes(text);
  for (const day of document.querySelectorAll(".day")) day.hidden = text !== "" && !day.querySelector(".exam:not([hidden])");
};

const seats = document.getElementById("seats");
if (seats) {
  const places = JSON.parse(seats.dataset.places);
  document.getElementById("student").oninput = ({ target }) => {
    const text = wanted(target);
    const all = places.flatMap(([when, exam, room, students]) =>
      students
        .filter(([name]) => exam.toLowerCase() === text || name.toLowerCase().includes(text))
        .map(([name, end]) => [name, exam, end ? `${when} to ${end}` : when, room]));
    const exact = all.filter(([name]) => name.toLowerCase() === text);
    seats.replaceChildren();
    for (const cells of (exact.length ? exact : all).slice(0, text ? MAX_SEATS_SHOWN : 0)) {
      const row = seats.insertRow();
      for (const cell of cells) row.insertCell().textContent = cell;
    }
  };
}
