import type { FunctionComponent } from "preact";
import { useEffect, useState } from "preact/hooks";
import { SIGNED_OUT, useApi } from "../api/client";
import type { Config, Service } from "../api/types";
import { Deploys } from "../charts/deploys";
import { Choice } from "../parts/Field";
import { Empty, Loaded } from "../parts/Loaded";
import { Sources, sourcesOf } from "../parts/SourceLink";
import { ThemeButton } from "../parts/theme";
import { AgentsScreen } from "../screens/agents/AgentsScreen";
import { CompareScreen } from "../screens/compare/CompareScreen";
import { EndpointScreen } from "../screens/endpoints/EndpointScreen";
import { EndpointsScreen } from "../screens/endpoints/EndpointsScreen";
import { MemoryScreen } from "../screens/memory/MemoryScreen";
import { OverviewScreen } from "../screens/overview/OverviewScreen";
import { ProfileScreen } from "../screens/profile/ProfileScreen";
import { ResourcesScreen } from "../screens/resources/ResourcesScreen";
import { RequestScreen } from "../screens/slow/RequestScreen";
import { SlowScreen } from "../screens/slow/SlowScreen";
import { ThreadsScreen } from "../screens/ThreadsScreen";
import { OpenFiles } from "./OpenFiles";
import { RangePicker } from "./RangePicker";
import { ANY_TIME, go, here, link, param, pick, ROOT, screenPath, useRoute } from "./route";
import { SignIn, SignOutButton } from "./SignIn";
import type { ScreenProps } from "./screen";

interface Screen {
  path: string;
  title: string;
  View: FunctionComponent<ScreenProps>;
  /** It is about one service, which the header lets the user pick. */
  oneService: boolean;
}

const SCREENS: Screen[] = [
  { path: "/", title: "Overview", View: OverviewScreen, oneService: false },
  { path: "/profile", title: "Profile", View: ProfileScreen, oneService: true },
  { path: "/endpoints", title: "Endpoints", View: EndpointsScreen, oneService: true },
  { path: "/slow", title: "Slow requests", View: SlowScreen, oneService: true },
  { path: "/threads", title: "Threads", View: ThreadsScreen, oneService: true },
  { path: "/compare", title: "Compare", View: CompareScreen, oneService: true },
  { path: "/resources", title: "Resources", View: ResourcesScreen, oneService: true },
  { path: "/memory", title: "Memory", View: MemoryScreen, oneService: true },
  { path: "/agents", title: "Agents", View: AgentsScreen, oneService: false },
];

const ONE_REQUEST: Screen = { path: "/slow", title: "Slow request", View: RequestScreen, oneService: false };

const ONE_ENDPOINT: Screen = { path: "/endpoints", title: "Endpoint", View: EndpointScreen, oneService: true };

export function App() {
  useRoute();
  const [signedOut, setSignedOut] = useState(false);
  useEffect(() => addEventListener(SIGNED_OUT, () => setSignedOut(true)), []);
  return signedOut ? <SignIn /> : <Shell />;
}

function Shell() {
  const settings = useApi<Config>("config", {}, { live: false });
  const config = settings.data;
  const answer = useApi<{ services: Service[] }>("services", pick("from", "to"), {
    isEmpty: ({ services }) => services.every((service) => service.types.length === 0),
  });
  const services = answer.data?.services ?? [];
  const path = screenPath();
  const screen = path.startsWith("/slow/")
    ? ONE_REQUEST
    : path === "/endpoint"
      ? ONE_ENDPOINT
      : (SCREENS.find((one) => one.path === path) ?? SCREENS[0]);
  const name = param("service");
  const service = services.find((one) => one.name === name);
  const first = (services.find((service) => service.types.length > 0) ?? services[0])?.name;

  useEffect(() => {
    if (screen.oneService && !name && first) go(here({ service: first }), { replace: true });
    document.title = [screen.title, screen.oneService && name, "Dwell"].filter(Boolean).join(" · ");
  }, [screen, name, first]);

  return (
    <>
      <header class="top">
        <a class="brand" href={link("/")}>
          <img src={`${ROOT}/icon.svg`} alt="" width={20} height={20} />
          Dwell
        </a>
        <nav>
          {SCREENS.map(({ path, title }) => (
            <a key={path} href={link(path)} aria-current={path === screen.path ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
        <span class="spring" />
        {screen.oneService && name && (
          <Choice
            name="service"
            label={config?.files ? "File" : "Service"}
            value={name}
            options={services.map((one) => one.name)}
            resets={param("range-of") ? ANY_TIME : {}}
          />
        )}
        {screen !== ONE_REQUEST && <RangePicker whole={config?.files ? "Whole recording" : "Last hour"} />}
        {config?.write && <OpenFiles />}
        <ThemeButton />
        {config?.tokens && <SignOutButton />}
      </header>
      <main class="screen">
        <h1 class="unseen">{screen.title}</h1>
        <Loaded
          answer={{ ...answer, stale: false, data: config && answer.data, error: settings.error ?? answer.error }}
        >
          {() =>
            screen.oneService && !name ? (
              <Empty>
                No service has sent data yet. <a href={`${ROOT}/`}>See how to add one.</a>
              </Empty>
            ) : (
              config && (
                <Deploys.Provider value={service?.deploys ?? []}>
                  <Sources.Provider value={sourcesOf(config, service)}>
                    <screen.View config={config} services={services} service={service} />
                  </Sources.Provider>
                </Deploys.Provider>
              )
            )
          }
        </Loaded>
      </main>
    </>
  );
}
