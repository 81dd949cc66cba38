// Selecting a mention lights its cluster, and the cluster that holds the same span on the other side.
function lightClusters(root) {
  const select = (event) => {
    const chosen = event.target.closest(".mention");
    const wasLit = chosen?.classList.contains("lit");
    root.querySelectorAll(".lit").forEach((mention) => mention.classList.remove("lit"));
    if (!chosen || wasLit) return;
    const mentions = [...(chosen.closest(".card") ?? root).querySelectorAll(".mention")];
    const twins = mentions.filter((mention) => mention.dataset.span === chosen.dataset.span);
    const clusters = new Set(twins.map((mention) => mention.dataset.cluster));
    mentions.forEach((mention) => mention.classList.toggle("lit", clusters.has(mention.dataset.cluster)));
  };
  root.onclick = select;
  root.onkeydown = (event) => event.key === "Enter" && select(event);
}
