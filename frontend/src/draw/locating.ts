/** The first step: finding the home block, by address, by a tap or by dragging the pin. */
import { Marker, type Map as MapLibre } from "maplibre-gl";
import { Refusal, type Api, type Home, type Position } from "./answer/api";
import { element, enable, onClick } from "./page/dom";
import { hideNotice, showNotice } from "./page/screen";
import { label, say, type Key } from "./page/wording";

/** Close enough to tell one side of a street from the other. */
const STREET_ZOOM = 15.5;

interface Outcomes {
  /** The block under the pin, to be shown while the respondent checks it. */
  propose(home: Home): void;
  confirm(home: Home): void;
  skip(reason: string): void;
}

export class Locating {
  private readonly pin = new Marker({ element: element("pin"), anchor: "bottom" });
  private proposed: Home | null = null;
  private position?: Position;
  private attempts = 0;

  constructor(
    private readonly map: MapLibre,
    private readonly api: Api,
    private readonly help: Key,
    private readonly outcomes: Outcomes,
  ) {
    this.pin.on("dragend", () => {
      const { lng, lat } = this.pin.getLngLat();
      void this.place({ lon: lng, lat });
    });
    onClick("confirm-home", () => this.proposed && outcomes.confirm(this.proposed));
    this.show(null);
  }

  /** The pin stands where strokes begin, so it can be dragged in this step only. */
  set active(active: boolean) {
    this.pin.setDraggable(active);
  }

  show(home: Home | null, position: Position | undefined = home ?? undefined): void {
    this.proposed = home;
    this.position = position;
    if (position) this.pin.setLngLat(position).addTo(this.map);
    else this.pin.remove();
    label(this.pin.getElement(), "home");
    say(element("locate-help"), home ? "locate_check" : this.help);
    enable("confirm-home", home !== null);
  }

  async place(position: Position, recenter = false): Promise<void> {
    const attempt = ++this.attempts;
    enable("confirm-home", false);
    const home = await this.api.locate(position).catch((error: Error) => error);
    if (attempt !== this.attempts) return;
    if (home instanceof Error) {
      this.show(this.proposed, this.position);
      return this.explain(home instanceof Refusal ? home.details.reason : undefined);
    }
    hideNotice();
    this.show(home, position);
    this.outcomes.propose(home);
    // A flight would download the tiles of every zoom on the way.
    if (recenter || this.map.getZoom() < STREET_ZOOM - 1) {
      this.map.jumpTo({ center: position, zoom: STREET_ZOOM });
    }
    if (recenter) element("confirm-home").focus({ preventScroll: true });
  }

  private explain(reason?: string): void {
    if (reason === "outside_area") {
      showNotice(reason, { label: "outside_skip", run: () => this.outcomes.skip(reason) });
    } else {
      showNotice(reason === "not_paintable" ? reason : "locate_failed");
    }
  }
}
