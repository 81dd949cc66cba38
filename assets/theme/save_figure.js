// Saves a drawn Plotly chart as it should look in a paper: dark on white, whatever the page's theme.
function saveFigure(chart, format, filename) {
  const layout = JSON.parse(JSON.stringify(chart.layout));
  const axis = { gridcolor: "#e4e6ea", zerolinecolor: "#6f7782", automargin: true };
  layout.template = { layout: { xaxis: axis, yaxis: axis } };
  layout.font = { family: "Helvetica, Arial, sans-serif", size: 12, color: "#222" };
  layout.paper_bgcolor = layout.plot_bgcolor = "#fff";
  const data = chart.data.map((trace) => ({ ...trace, selectedpoints: null }));
  const size = { width: chart.clientWidth, height: chart.clientHeight, scale: format === "png" ? 3 : 1 };
  return window.Plotly.downloadImage({ data, layout }, { format, filename, ...size });
}
