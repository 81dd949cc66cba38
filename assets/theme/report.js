// A chart is drawn when its section opens: a report can hold hundreds.
function drawCharts(section) {
  for (const figure of section.querySelectorAll("figure[data-spec]")) {
    const chart = figure.querySelector(".chart");
    const { data, layout } = JSON.parse(figure.dataset.spec);
    figure.removeAttribute("data-spec");
    Plotly.newPlot(chart, data, layout, { displayModeBar: false, responsive: true });
    for (const button of figure.querySelectorAll("button")) {
      button.onclick = () => saveFigure(chart, button.value, figure.dataset.name);
    }
  }
}

function openLinkedSection() {
  const section = document.getElementById(location.hash.slice(1));
  if (section) section.open = true;
}

for (const section of document.querySelectorAll("details")) {
  section.ontoggle = () => section.open && drawCharts(section);
  if (section.open) drawCharts(section);
}
window.onhashchange = openLinkedSection;
openLinkedSection();
lightClusters(document.body);
