import type { Config, Service } from "../api/types";

/** What every screen is given. Its own state is in the URL. */
export interface ScreenProps {
  config: Config;
  services: Service[];
  /** The one that the URL names, if it has data. */
  service?: Service;
}
