import { overdue } from "../api/client";
import "./waiting.css";

/** A line along the top while the server is slow, so that a screen that is still blank does not look broken. */
export const Waiting = () => (overdue.value ? <div class="waiting-line" /> : null);
