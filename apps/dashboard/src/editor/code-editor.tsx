import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

const COLOURS = HighlightStyle.define([
  { tag: [tags.keyword, tags.definition(tags.propertyName)], color: "var(--accent)" },
  { tag: [tags.string, tags.special(tags.string)], color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--caution)" },
  { tag: [tags.comment, tags.punctuation], color: "var(--faint)" },
]);

export interface Complaint {
  /** From 1. */
  line: number;
  message: string;
}

interface EditorProps {
  label: string;
  language: Extension;
  text: string;
  complaints?: readonly Complaint[];
  onChange(text: string): void;
  /** On Ctrl-Enter. */
  onEnter(text: string): void;
}

/** Tab leaves the editor, so that it never traps the keyboard. */
export function CodeEditor(props: EditorProps): JSX.Element {
  const { label, language, text, complaints } = props;
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>();
  const latest = useRef(props);
  latest.current = props;

  useLayoutEffect(() => {
    const enter = ({ state }: EditorView): boolean => {
      latest.current.onEnter(state.doc.toString());
      return true;
    };
    view.current = new EditorView({
      parent: parent.current!,
      doc: text,
      extensions: [
        [language, syntaxHighlighting(COLOURS), lineNumbers(), lintGutter(), bracketMatching(), history()],
        keymap.of([{ key: "Mod-Enter", run: enter }, ...defaultKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.updateListener.of(
          (update) => update.docChanged && latest.current.onChange(update.state.doc.toString()),
        ),
      ],
    });
    return () => view.current?.destroy();
  }, []);

  useLayoutEffect(() => {
    const { doc } = view.current!.state;
    if (doc.toString() !== text) view.current!.dispatch({ changes: { from: 0, to: doc.length, insert: text } });
  }, [text]);

  useLayoutEffect(() => {
    const { state } = view.current!;
    const diagnostics = (complaints ?? []).map(({ line, message }): Diagnostic => {
      const { from, to, text: written } = state.doc.line(Math.max(1, Math.min(line, state.doc.lines)));
      return { from: from + Math.max(0, written.search(/\S/)), to, severity: "error", message };
    });
    view.current!.dispatch(setDiagnostics(state, diagnostics));
  }, [complaints]);

  return <div class="editor" ref={parent} />;
}
