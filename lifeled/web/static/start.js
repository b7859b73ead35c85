// On a poor network one of the modules may not arrive, and a browser never asks for it again.

import(String(document.body.dataset.module)).catch((error) => {
  setTimeout(() => location.reload(), 3000);
  throw error;
});
