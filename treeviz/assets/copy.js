// A button that copies code. navigator.clipboard would not do: a classroom's plain http does not have it.

export default function ({ parentElement, data }) {
  const [button, label, source] = ["button", "span", "textarea"].map((tag) => parentElement.querySelector(tag));
  label.textContent = data.title;
  source.value = data.code;
  button.onclick = () => {
    source.select();
    if (document.execCommand("copy")) label.textContent = data.done;
    button.focus();
  };
}
