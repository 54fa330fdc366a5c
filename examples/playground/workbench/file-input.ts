import { byId } from '../page.js';

/** Takes files from the picker, and from a drop anywhere on the page. */
export function acceptFiles(onFiles: (files: File[]) => void): void {
  const picker = byId<HTMLInputElement>('file');
  byId('choose').onclick = () => picker.click();
  picker.onchange = () => {
    if (picker.files?.length) onFiles([...picker.files]);
    picker.value = '';
  };
  // Caught on the way down, or the editor would paste the file's text.
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    const onDrag = (event: DragEvent): void => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      event.stopPropagation();
      document.body.classList.toggle('dragging', type === 'dragover');
      if (type === 'drop') onFiles([...event.dataTransfer.files]);
    };
    document.addEventListener(type, onDrag, { capture: true });
  }
}
