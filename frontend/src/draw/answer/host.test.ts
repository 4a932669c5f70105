import { expect, test } from "vitest";
import { isAllowed } from "./host";

test.each([
  ["https://school.eu.qualtrics.com", true],
  ["http://localhost:8123", true],
  ["http://localhost", true],
  ["https://surveys.example.edu", true],
  ["http://school.qualtrics.com", false],
  ["https://notqualtrics.com", false],
  ["https://school.qualtrics.com.example.org", false],
  ["https://surveys-example.edu", false],
  ["https://surveys.example.edu:8443", false],
  ["null", false],
])("%s allowed: %s", (origin, allowed) => {
  const patterns = ["https://*.qualtrics.com", "http://localhost:*", "https://surveys.example.edu"];
  expect(isAllowed(origin, patterns)).toBe(allowed);
});
