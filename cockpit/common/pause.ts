export const pause = (time_ms = 0): Promise<void> => new Promise((resolve) => setTimeout(resolve, time_ms));
