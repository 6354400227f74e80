import { BaseEdge, type EdgeProps } from "@xyflow/react";
import { type ReactElement, useEffect, useRef, useState } from "react";
import type { Size } from "./types.js";
import { useRoutedPath } from "./useRoutedPath.js";

/** React Flow's own, for `labelBgPadding`. */
const PADDING = [2, 4];

/** An edge that goes round nodes and other edges, with all the props of a built-in one. */
export function RoutedEdge(props: EdgeProps): ReactElement {
  const { id, style, markerStart, markerEnd, interactionWidth } = props;
  const { label, labelStyle, labelShowBg, labelBgStyle, labelBgPadding, labelBgBorderRadius } = props;
  const group = useRef<SVGGElement>(null);
  const [text, setText] = useState<Size>();
  useEffect(() => {
    setText(label ? group.current?.querySelector("text")?.getBBox() : undefined);
  }, [label, labelStyle]);

  // Whole pixels, as a text measures a little differently at each zoom.
  const [across, down] = labelBgPadding ?? PADDING;
  const size = text && {
    width: Math.ceil(text.width + 2 * across),
    height: Math.ceil(text.height + 2 * down),
  };
  const [path, labelX, labelY, state] = useRoutedPath(props, size);
  return (
    <g ref={group} data-route={state}>
      <BaseEdge
        {...{ id, path, markerEnd, markerStart, interactionWidth, labelX, labelY }}
        {...{ label, labelStyle, labelShowBg, labelBgStyle, labelBgPadding, labelBgBorderRadius }}
        style={state === "fallback" ? { strokeDasharray: 4, ...style } : style}
      />
    </g>
  );
}
