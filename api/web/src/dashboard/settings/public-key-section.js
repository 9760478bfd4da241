import { renderCopyableValue } from "../clipboard.js";
import { renderCard } from "../components.js";

/** @param {import("../types.js").ViewContext} viewContext */
export const renderPublicKeySection = ({ project }) =>
  renderCard(
    { title: "Public key", subtitle: "For the widget and other code in web pages. It cannot read feedback." },
    renderCopyableValue("Public key", project.publicKey),
  );
