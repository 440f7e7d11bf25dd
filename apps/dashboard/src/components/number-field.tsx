import type { JSX } from "preact";
import { useState } from "preact/hooks";

interface NumberFieldProps {
  label: string;
  value: number | undefined;
  placeholder?: string;
  /** Undefined when the field is empty. Text that is no number changes nothing. */
  onChange(value: number | undefined): void;
}

const read = (text: string): number | undefined => (text.trim() === "" ? undefined : Number(text));
const isValid = (text: string): boolean => Number.isFinite(read(text) ?? 0);

export function NumberField({ label, value, placeholder, onChange }: NumberFieldProps): JSX.Element {
  // What is being typed, such as "1e-" or "0.", stays as it is until the field is left.
  const [typed, setTyped] = useState<string>();
  return (
    <label>
      {label}
      <input
        type="text"
        value={typed ?? value ?? ""}
        placeholder={placeholder}
        aria-invalid={!isValid(typed ?? "")}
        onBlur={() => setTyped(undefined)}
        onInput={({ currentTarget: { value: text } }) => {
          setTyped(text);
          if (isValid(text)) onChange(read(text));
        }}
      />
    </label>
  );
}
